# packages: kotlin
lib=/usr/share/kotlin/kotlinc/lib
"$JAVA" -cp $lib/kotlin-preloader.jar org.jetbrains.kotlin.preloading.Preloader -cp $lib/kotlin-compiler.jar \
  org.jetbrains.kotlin.cli.jvm.K2JVMCompiler -d out shapes.kt
cat out/*.class | sha256sum
"$JAVA" -cp out:$lib/kotlin-stdlib.jar ShapesKt
