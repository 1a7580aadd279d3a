tool() { "$JAVA" -m "$@"; }
tool jdk.compiler/com.sun.tools.javac.Main -d classes src/module-info.java src/hello/Hello.java
tool jdk.jartool/sun.tools.jar.Main --create --file hello.jar --main-class hello.Hello -C classes .
tool jdk.jdeps/com.sun.tools.jdeps.Main -summary hello.jar
tool jdk.javadoc/jdk.javadoc.internal.tool.Main -quiet -notimestamp -d pages src/module-info.java src/hello/Hello.java
sha256sum pages/hello/hello/Hello.html
store=(-keystore keys.p12 -storepass example)
tool java.base/sun.security.tools.keytool.Main -genkeypair -keyalg EC -alias signer -dname CN=Example "${store[@]}"
cp hello.jar signed.jar
tool jdk.jartool/sun.security.tools.jarsigner.Main "${store[@]}" signed.jar signer | sed -n 1p
"$JAVA" -jar signed.jar
echo 'System.out.println(Stream.of(1, 2, 3).map(n -> n * n).collect(Collectors.toList()))' |
  "$JAVA" -Djava.util.prefs.userRoot=. -m jdk.jshell/jdk.internal.jshell.tool.JShellToolProvider --execution local -
tool jdk.jlink/jdk.tools.jlink.internal.Main -p hello.jar --add-modules hello --output image
image/bin/java -m hello
