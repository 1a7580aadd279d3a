# packages: jruby
home=/usr/share/jruby
for dynamic in false true; do
  "$JAVA" -Xss2048k -Xbootclasspath/a:$home/lib/jruby.jar -cp "$home/lib/*" -Djruby.home=$home \
    -Djruby.compile.invokedynamic=$dynamic org.jruby.Main --disable-gems stock.rb
done
