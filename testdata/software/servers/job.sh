# packages: libjetty9-java libnetty-java
path=.$(printf ':/usr/share/java/%s.jar' servlet-api jetty9-{server,servlet,security,http,io,util,util-ajax} netty-{buffer,codec,codec-http,common,handler,resolver,transport})
javac -cp "$path" Servers.java
"$JAVA" -cp "$path" Servers
