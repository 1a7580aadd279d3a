import static java.net.StandardSocketOptions.*;

import java.io.IOException;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.util.*;
import java.util.concurrent.*;

/** Socket, datagram and asynchronous channels, pipes and selectors, all on loopback. */
public class SocketChannels {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    interface Action { void run() throws Exception; }

    public static void main(String[] args) throws Exception {
        System.out.println(System.inheritedChannel());
        selection();
        failures();
        waking();
        datagrams();
        multicast();
        asynchronous();
    }

    static void selection() throws Exception {
        try (Selector selector = Selector.open(); ServerSocketChannel server = listen(); SocketChannel client = SocketChannel.open()) {
            server.configureBlocking(false);
            System.out.println(server.accept() + " " + selector.select(5) + " " + selector.wakeup().select());
            SelectionKey accepting = server.register(selector, SelectionKey.OP_ACCEPT);
            client.configureBlocking(false);
            client.connect(server.getLocalAddress());
            System.out.println(selector.select() + " " + accepting.isAcceptable());
            client.configureBlocking(true);
            System.out.println(client.finishConnect());
            try (SocketChannel peer = server.accept()) {
                System.out.println(peer.getRemoteAddress().equals(client.getLocalAddress()));
                SelectionKey reading = peer.configureBlocking(false).register(selector, SelectionKey.OP_READ);
                ByteBuffer[] parts = {ByteBuffer.allocate(2), ByteBuffer.allocateDirect(9)};
                System.out.println(peer.read(parts) + " " + client.write(new ByteBuffer[] {text("abc"), text("de")}));
                System.out.println(selector.select() + " " + reading.isReadable() + " " + peer.read(parts) + " " + (char) parts[1].get(0));
                client.shutdownOutput();
                selector.selectedKeys().clear();
                System.out.println(selector.select() + " " + peer.read(parts));
                client.setOption(SO_LINGER, 3).setOption(TCP_NODELAY, true).setOption(SO_RCVBUF, 50000).setOption(IP_TOS, 16);
                System.out.println(client.getOption(SO_LINGER) + " " + peer.getOption(SO_LINGER) + " " + client.getOption(TCP_NODELAY)
                        + " " + client.getOption(SO_RCVBUF) + " " + client.getOption(IP_TOS));
                List<String> names = new ArrayList<>();
                for (SocketOption<?> option : client.supportedOptions()) names.add(option.name());
                Collections.sort(names);
                System.out.println(names);
            }
        }
    }

    static void failures() throws Exception {
        try (ServerSocketChannel server = listen(); SocketChannel client = SocketChannel.open(server.getLocalAddress()); SocketChannel peer = server.accept();
             SocketChannel deaf = SocketChannel.open().bind(ANY_PORT)) {
            attempt("port in use", () -> ServerSocketChannel.open().bind(server.getLocalAddress()));
            attempt("refused", () -> SocketChannel.open(deaf.getLocalAddress()));
            attempt("refused in time", () -> SocketChannel.open().socket().connect(deaf.getLocalAddress(), 9000));
            client.socket().setSoTimeout(10);
            attempt("no data", () -> client.socket().getInputStream().read());
            peer.setOption(SO_LINGER, 0).close();
            attempt("read after reset", () -> client.read(ByteBuffer.allocate(1)));
            attempt("write after reset", () -> client.write(text("x")));
        }
    }

    static void waking() throws Exception {
        for (boolean interrupt : new boolean[] {false, true}) {
            try (ServerSocketChannel server = listen(); SocketChannel reader = SocketChannel.open(server.getLocalAddress()); SocketChannel peer = server.accept();
                 DatagramChannel receiver = DatagramChannel.open().bind(ANY_PORT); Selector selector = Selector.open()) {
                Pipe empty = Pipe.open(), full = Pipe.open();
                List<FutureTask<?>> tasks = new ArrayList<>();
                List<Thread> threads = new ArrayList<>();
                for (Action action : Arrays.<Action>asList(server::accept, () -> reader.read(ByteBuffer.allocate(1)), () -> receiver.receive(ByteBuffer.allocate(1)),
                        () -> empty.source().read(ByteBuffer.allocate(1)), () -> { while (true) full.sink().write(ByteBuffer.allocate(4096)); }, selector::select)) {
                    FutureTask<?> task = new FutureTask<>(() -> { action.run(); return null; });
                    tasks.add(task);
                    threads.add(new Thread(task));
                }
                threads.forEach(Thread::start);
                Thread.sleep(100);
                if (interrupt) threads.forEach(Thread::interrupt);
                else for (java.io.Closeable each : Arrays.<java.io.Closeable>asList(server, reader, receiver, empty.source(), full.sink(), selector)) each.close();
                for (FutureTask<?> task : tasks) {
                    try { task.get(); } catch (ExecutionException e) {
                        // A thread that was slow to start finds it closed already, which is a superclass or a selector's own exception.
                        if (!(e.getCause() instanceof ClosedChannelException || e.getCause() instanceof ClosedSelectorException)) throw e;
                        if (interrupt) System.out.println(e.getCause());
                    }
                }
                System.out.println("all woken; the peer reads " + peer.read(ByteBuffer.allocate(1)));
            }
        }
    }

    static void datagrams() throws Exception {
        try (DatagramChannel a = DatagramChannel.open().bind(ANY_PORT); DatagramChannel b = DatagramChannel.open(StandardProtocolFamily.INET).bind(ANY_PORT)) {
            ByteBuffer buffer = ByteBuffer.allocate(4);
            System.out.println(a.send(text("truncated"), b.getLocalAddress()) + " " + b.receive(buffer).equals(a.getLocalAddress()) + " " + new String(buffer.array()));
            a.connect(b.getLocalAddress());
            b.send(text("pq"), a.getLocalAddress());
            System.out.println(a.read(new ByteBuffer[] {ByteBuffer.allocate(1), ByteBuffer.allocate(5)}));
            b.configureBlocking(false);
            System.out.println(b.receive(ByteBuffer.allocate(1)));
            attempt("too long", () -> b.send(ByteBuffer.allocate(65530), a.getLocalAddress()));
            b.close();
            a.write(text("x"));
            attempt("peer gone", () -> a.read(ByteBuffer.allocate(1)));
            System.out.println(a.disconnect().isConnected());
        }
    }

    static void multicast() throws Exception {
        NetworkInterface lo = NetworkInterface.getByInetAddress(ANY_PORT.getAddress());
        InetAddress group = InetAddress.getByName("239.255.0.2");
        try (DatagramChannel member = DatagramChannel.open(StandardProtocolFamily.INET).bind(new InetSocketAddress(group, 0));
             DatagramChannel sender = DatagramChannel.open(StandardProtocolFamily.INET).bind(ANY_PORT)) {
            sender.setOption(IP_MULTICAST_IF, lo).setOption(IP_MULTICAST_TTL, 0);
            System.out.println(sender.getOption(IP_MULTICAST_IF) + " " + sender.getOption(IP_MULTICAST_TTL) + " " + sender.getOption(IP_MULTICAST_LOOP));
            member.join(group, lo).block(ANY_PORT.getAddress()).unblock(ANY_PORT.getAddress()).drop();
            member.join(group, lo, ANY_PORT.getAddress());
            sender.send(text("all"), member.getLocalAddress());
            System.out.println(member.receive(ByteBuffer.allocate(3)).equals(sender.getLocalAddress()));
        }
    }

    static void asynchronous() throws Exception {
        AsynchronousChannelGroup group = AsynchronousChannelGroup.withFixedThreadPool(2, Executors.defaultThreadFactory());
        try (AsynchronousServerSocketChannel server = AsynchronousServerSocketChannel.open(group).bind(ANY_PORT);
             AsynchronousSocketChannel client = AsynchronousSocketChannel.open(group); SocketChannel deaf = SocketChannel.open().bind(ANY_PORT)) {
            Future<AsynchronousSocketChannel> accepted = server.accept();
            client.connect(server.getLocalAddress()).get();
            Future<Integer> read = accepted.get().read(ByteBuffer.allocate(9));
            System.out.println(client.write(text("async")).get() + " " + read.get());
            Future<Integer> abandoned = client.read(ByteBuffer.allocate(1));
            client.close();
            attempt("closed", abandoned::get);
            attempt("refused", () -> AsynchronousSocketChannel.open(group).connect(deaf.getLocalAddress()).get());
        }
        group.shutdownNow();
        System.out.println(group.awaitTermination(30, TimeUnit.SECONDS));
    }

    static ServerSocketChannel listen() throws IOException { return ServerSocketChannel.open().bind(ANY_PORT); }

    static ByteBuffer text(String s) { return ByteBuffer.wrap(s.getBytes()); }

    static void attempt(String what, Action action) {
        try { action.run(); System.out.println(what + ": succeeded"); } catch (Exception e) { System.out.println(what + ": " + e); }
    }
}
