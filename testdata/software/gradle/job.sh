# packages: gradle
"$JAVA" --add-opens java.base/java.lang=ALL-UNNAMED -cp /usr/share/gradle/lib/gradle-launcher-*.jar org.gradle.launcher.GradleMain \
  --offline --no-daemon --quiet --gradle-user-home home -Dorg.gradle.native=false jar
"$JAVA" -jar build/libs/hello.jar
