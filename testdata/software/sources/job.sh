# packages: antlr4 checkstyle jgit-cli bsh
jars() { printf '/usr/share/java/%s.jar:' "$@"; }
"$JAVA" -cp "$(jars antlr4{,-runtime} antlr3-runtime stringtemplate4 treelayout)" org.antlr.v4.Tool -o parser Sums.g4
cat parser/*.java | sha256sum
"$JAVA" -cp "$(jars checkstyle antlr{,4-runtime} commons-{lang3,beanutils,collections3,logging} guava picocli Saxon-HE reflections)" \
  com.puppycrawl.tools.checkstyle.Main -c /google_checks.xml parser | sort | sha256sum
git() { "$JAVA" -cp "$(jars org.eclipse.jgit{,.pgm,.lfs,.archive,.http.apache} http{client,core} args4j jsch slf4j-{api,nop} javaewah commons-compress)" -Duser.home=. org.eclipse.jgit.pgm.Main "$@"; }
git init
git add parser
git commit -m parser >/dev/null
git gc 2>/dev/null
git ls-tree -r HEAD
echo 'twice(x) { return x + x; } print(twice(21) + twice("a"));' >twice.bsh
"$JAVA" -cp "$(jars bsh)" bsh.Interpreter twice.bsh
