# packages: maven libmaven-compiler-plugin-java libmaven-jar-plugin-java libmaven-resources-plugin-java libsurefire-java junit4
home=/usr/share/maven
cp -rs /usr/share/maven-repo repository
"$JAVA" -cp $home/boot/plexus-classworlds-2.x.jar -Dclassworlds.conf=$home/bin/m2.conf -Dmaven.home=$home \
  -Dmaven.multiModuleProjectDirectory=. org.codehaus.plexus.classworlds.launcher.Launcher \
  --offline --batch-mode -Dmaven.repo.local=repository -DforkCount=0 package | grep -v -i -e time -e Finished
"$JAVA" -cp target/sum-1.jar Sum 1 2 3
