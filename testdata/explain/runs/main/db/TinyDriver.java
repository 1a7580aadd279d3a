package db;

import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Properties;
import java.util.logging.Logger;

public class TinyDriver implements Driver {
    static {
        try {
            DriverManager.registerDriver(new TinyDriver());
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    public Connection connect(String url, Properties info) {
        Class<?>[] types = {Connection.class};
        return acceptsURL(url) ? (Connection) Proxy.newProxyInstance(getClass().getClassLoader(), types, (self, method, args) -> null) : null;
    }

    public boolean acceptsURL(String url) { return url.startsWith("jdbc:tiny:"); }
    public DriverPropertyInfo[] getPropertyInfo(String url, Properties info) { return new DriverPropertyInfo[0]; }
    public int getMajorVersion() { return 1; }
    public int getMinorVersion() { return 0; }
    public boolean jdbcCompliant() { return false; }
    public Logger getParentLogger() { return Logger.getGlobal(); }
}
