<%@ page import="java.io.File" session="false" %>
Hello, ${param.name}. From JAVA_HOME: <%= new File("/proc/self/exe").getCanonicalFile().equals(new File(System.getenv("JAVA_HOME"), "bin/java").getCanonicalFile()) %>
