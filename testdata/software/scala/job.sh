# packages: scala
mkdir out
"$JAVA" -cp '/usr/share/scala-2.11/lib/*' -Dscala.usejavacp=true scala.tools.nsc.Main -d out Calc.scala
cat out/* | sha256sum
"$JAVA" -cp 'out:/usr/share/scala-2.11/lib/*' Calc
