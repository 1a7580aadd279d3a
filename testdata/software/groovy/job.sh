# packages: groovy
home=/usr/share/groovy
"$JAVA" -cp $home/lib/groovy-2*.jar -Dgroovy.home=$home org.codehaus.groovy.tools.GroovyStarter \
  --main groovy.ui.GroovyMain --conf $home/conf/groovy-starter.conf orders.groovy
