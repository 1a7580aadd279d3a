// release: 17..
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import jdk.net.ExtendedSocketOptions;

/** Unix domain channels and extended socket options. */
public class UnixDomain {
    interface Action { void run() throws Exception; }

    public static void main(String[] args) throws Exception {
        Path dir = Files.createTempDirectory("unix"), path = dir.resolve("socket");
        UnixDomainSocketAddress address = UnixDomainSocketAddress.of(path);
        attempt("absent", () -> SocketChannel.open(address));
        try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address);
             SocketChannel client = SocketChannel.open(address); SocketChannel peer = server.accept()) {
            System.out.println(server.getLocalAddress().equals(address) + " [" + peer.getRemoteAddress() + "] [" + client.getLocalAddress() + "]");
            System.out.println(client.write(ByteBuffer.allocate(3)) + " " + peer.read(ByteBuffer.allocate(9)));
            System.out.println(peer.getOption(ExtendedSocketOptions.SO_PEERCRED).user().equals(Files.getOwner(dir)));
            attempt("taken", () -> ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address));
            attempt("too long", () -> SocketChannel.open(UnixDomainSocketAddress.of(dir.resolve("x".repeat(108)))));
        }
        attempt("stale", () -> SocketChannel.open(address));
        Files.delete(path);
        Files.delete(dir);

        try (SocketChannel tcp = SocketChannel.open()) {
            tcp.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, 11).setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, 12)
                    .setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, 13).setOption(ExtendedSocketOptions.TCP_QUICKACK, false);
            System.out.println(tcp.getOption(ExtendedSocketOptions.TCP_KEEPIDLE) + " " + tcp.getOption(ExtendedSocketOptions.TCP_KEEPINTERVAL)
                    + " " + tcp.getOption(ExtendedSocketOptions.TCP_KEEPCOUNT) + " " + tcp.getOption(ExtendedSocketOptions.TCP_QUICKACK));
            attempt("out of range", () -> tcp.setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, -1));
        }
    }

    static void attempt(String what, Action action) {
        try { action.run(); System.out.println(what + ": succeeded"); } catch (Exception e) { System.out.println(what + ": " + e); }
    }
}
