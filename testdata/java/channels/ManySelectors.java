import java.net.*;
import java.nio.channels.*;
import java.util.*;

/** One channel is registered with more selectors than Linux allows a file among deeply nested epoll sets. */
public class ManySelectors {
    public static void main(String[] args) throws Exception {
        ServerSocketChannel server = ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        server.configureBlocking(false);
        List<Selector> selectors = new ArrayList<>();
        int early = 0, ready = 0;
        for (int i = 0; i < 120; i++) {
            Selector selector = Selector.open();
            selector.select(1);
            server.register(selector, SelectionKey.OP_ACCEPT);
            early += selector.select(1);
            selectors.add(selector);
        }
        try (SocketChannel client = SocketChannel.open(server.getLocalAddress())) {
            for (Selector selector : selectors) ready += selector.select();
        }
        System.out.println(early + " ready before the client came, and " + ready + " after");
    }
}
