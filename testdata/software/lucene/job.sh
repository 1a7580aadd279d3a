# packages: liblucene8-java
path=.$(printf ':%s' /usr/share/java/lucene-{core,queryparser}-8*.jar)
javac -cp "$path" Search.java
"$JAVA" -cp "$path" Search /usr/share/common-licenses '"free software" AND warranty~1'
