import java.io.*;
import java.net.*;
import java.security.KeyStore;
import javax.net.ssl.*;

public class Tls {
    public static void main(String[] args) throws Exception {
        char[] password = "password".toCharArray();
        new ProcessBuilder(System.getProperty("java.home") + "/bin/keytool", "-genkeypair", "-keyalg", "EC", "-dname", "CN=localhost",
                "-keystore", "keys", "-storetype", "JKS", "-storepass", "password", "-keypass", "password").start().waitFor();
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(new FileInputStream("keys"), password);
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, password);
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);

        InetAddress loopback = InetAddress.getLoopbackAddress();
        for (String protocol : new String[] {"TLSv1.2", "TLSv1.3"}) {
            try (ServerSocket server = context.getServerSocketFactory().createServerSocket(0, 1, loopback)) {
                new Thread(() -> {
                    try (Socket peer = server.accept()) {
                        peer.getOutputStream().write(peer.getInputStream().read() + 1);
                    } catch (IOException e) {
                        System.out.println(e);
                    }
                }).start();
                try (SSLSocket client = (SSLSocket) context.getSocketFactory().createSocket(loopback, server.getLocalPort())) {
                    client.setEnabledProtocols(new String[] {protocol});
                    client.getOutputStream().write(41);
                    SSLSession session = client.getSession();
                    System.out.println(client.getInputStream().read() + " " + session.getCipherSuite() + " " + session.getPeerPrincipal());
                }
            }
        }
    }
}
