# packages: abcl
"$JAVA" -cp /usr/share/java/abcl.jar org.armedbear.lisp.Main --noinform --noinit --batch \
  --eval '(load (compile-file "queens.lisp" :verbose nil :print nil))'
