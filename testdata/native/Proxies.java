import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.URI;

/** Prints the proxies for each argument, and connects to none. */
public class Proxies {
    public static void main(String[] args) throws Exception {
        for (String uri : args) {
            for (Proxy proxy : ProxySelector.getDefault().select(new URI(uri))) {
                InetSocketAddress at = (InetSocketAddress) proxy.address();
                System.out.print(proxy.type() + (at == null ? "" : " " + at.getHostString() + ":" + at.getPort()) + ";");
            }
            System.out.println();
        }
    }
}
