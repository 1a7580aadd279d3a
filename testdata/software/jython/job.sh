# packages: jython
"$JAVA" -jar /usr/share/java/jython.jar -Dpython.home=/usr/share/jython -Dpython.cachedir.skip=true words.py
