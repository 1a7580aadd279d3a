# packages: libsaxonhe-java fop libpdfbox2-java
jars() { printf '/usr/share/java/%s.jar:' "$@"; }
"$JAVA" -cp "$(jars Saxon-HE)" net.sf.saxon.Transform -it:main -xsl:primes.xsl -o:primes.fo
"$JAVA" -cp "$(jars fop commons-{io,logging} batik-all xmlgraphics-commons xml-apis-ext fontbox2)" -Duser.home=. org.apache.fop.cli.Main primes.fo primes.pdf
"$JAVA" -cp "$(jars pdfbox2{,-tools} fontbox2 commons-logging)" -Duser.home=. org.apache.pdfbox.tools.ExtractText -console primes.pdf
