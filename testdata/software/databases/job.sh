# packages: libderby-java libhsqldb-java
javac Ledger.java
for url in 'jdbc:derby:derby;create=true' 'jdbc:hsqldb:file:hsql/db;hsqldb.default_table_type=cached;shutdown=true'; do
  for step in fill ask; do # Derby is not shut down, so the second step recovers from its log.
    "$JAVA" -cp .:/usr/share/java/derby.jar:/usr/share/java/hsqldb.jar Ledger "$url" $step
  done
done
