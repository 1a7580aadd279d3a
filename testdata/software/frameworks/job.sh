# packages: libspring-context-java libspring-aop-java libspring-expression-java libmockito-java liblog4j2-java libxstream-java libbcprov-java
path=.$(printf ':/usr/share/java/%s.jar' spring3-{aop,beans,context,core,expression} commons-logging mockito-core byte-buddy{,-agent} objenesis log4j-{api,core} xstream bcprov)
javac --release 8 -proc:none -cp "$path" Shop.java
"$JAVA" --add-opens=java.base/java.{lang,util}=ALL-UNNAMED -cp "$path" Shop
