# packages: maven libmaven-compiler-plugin-java libmaven-jar-plugin-java libmaven-resources-plugin-java libsurefire-java junit4 libmockito-java libjacoco-java libasm-java
# Only JAVA_HOME names the VM. Maven forks javac and the tests, which run under JaCoCo's agent and Mockito's.
export JAVA_HOME=$JDK
jars=/usr/share/java
cp -rs /usr/share/maven-repo repository
jar xf $jars/org.jacoco.agent.jar jacocoagent.jar
mvn --offline --batch-mode -Dmaven.repo.local=repository package | sed -e 's/, Time elapsed.*//' -e '/Total time\|Finished at/d'
path=.$(printf ":$jars/%s.jar" org.jacoco.core asm-all)
javac -cp "$path" Coverage.java
java -cp "$path" Coverage
