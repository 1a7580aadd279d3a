// flags: -Djdk.net.usePlainSocketImpl=true -Djdk.net.usePlainDatagramSocketImpl=true
import java.io.*;
import java.net.*;
import java.util.*;
import java.util.concurrent.*;

/**
 * The classes of java.net on loopback: streams, datagrams, options, names and interfaces.
 * The flags make JDK 17 use its older implementation, which has natives of its own. JDK 21 and 25 test the newer.
 */
public class Sockets {
    static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    interface Action { void run() throws Exception; }

    public static void main(String[] args) throws Exception {
        names();
        streams();
        streamFailures();
        closeWakes();
        datagrams();
        multicast();
    }

    static void names() throws Exception {
        System.out.println(Arrays.toString(InetAddress.getAllByName("localhost")) + " " + InetAddress.getByName("127.0.0.1").getCanonicalHostName());
        for (NetworkInterface each : Collections.list(NetworkInterface.getNetworkInterfaces())) {
            if (!each.equals(NetworkInterface.getByIndex(each.getIndex())) || !each.equals(NetworkInterface.getByName(each.getName()))) throw new AssertionError(each);
        }
        NetworkInterface lo = NetworkInterface.getByInetAddress(LOOPBACK);
        System.out.println(lo + " " + lo.getIndex() + " " + Collections.list(lo.getInetAddresses()) + " " + lo.getInterfaceAddresses());
        System.out.println(lo.isUp() + " " + lo.isLoopback() + " " + lo.isPointToPoint() + " " + lo.isVirtual() + " " + lo.supportsMulticast()
                + " " + lo.getMTU() + " " + lo.getHardwareAddress() + " " + lo.getParent() + " " + lo.getSubInterfaces().hasMoreElements());
        System.out.println(NetworkInterface.getByName("absent") + " " + NetworkInterface.getByName("lo:9") + " " + NetworkInterface.getByIndex(1 << 30));
    }

    static void streams() throws Exception {
        try (ServerSocket server = listen(); Socket client = connect(server); Socket peer = server.accept()) {
            System.out.println(peer.getInetAddress() + " " + client.getLocalAddress() + " " + (peer.getPort() == client.getLocalPort())
                    + " " + (peer.getLocalPort() == server.getLocalPort()) + " " + server.getReuseAddress());
            printOptions(client);
            client.setTcpNoDelay(true);
            client.setKeepAlive(true);
            client.setSoLinger(true, 7);
            client.setOOBInline(true);
            client.setReuseAddress(true);
            client.setTrafficClass(0x10);
            client.setSendBufferSize(30000);
            client.setReceiveBufferSize(40000);
            printOptions(client);
            System.out.println(client.getSendBufferSize() + " " + client.getReceiveBufferSize());

            byte[] sent = new byte[1 << 20], received = new byte[sent.length];
            for (int i = 0; i < sent.length; i += 251) sent[i] = (byte) i;
            Future<?> writer = start(() -> client.getOutputStream().write(sent, 3, sent.length - 3));
            new DataInputStream(peer.getInputStream()).readFully(received, 3, sent.length - 3);
            System.out.println(writer.get() + " " + Arrays.equals(sent, received));

            peer.sendUrgentData('!');
            System.out.println((char) client.getInputStream().read());
            peer.getOutputStream().write(new byte[5]);
            peer.shutdownOutput();
            InputStream in = client.getInputStream();
            System.out.println(in.read() + " " + in.available() + " " + in.read(received) + " " + in.read());
        }
    }

    static void printOptions(Socket s) throws IOException {
        System.out.println(s.getTcpNoDelay() + " " + s.getKeepAlive() + " " + s.getSoLinger() + " " + s.getOOBInline() + " " + s.getReuseAddress() + " " + s.getTrafficClass());
    }

    static void streamFailures() throws Exception {
        try (ServerSocket server = listen(); Socket client = connect(server); Socket peer = server.accept(); Socket deaf = new Socket()) {
            attempt("port in use", () -> new ServerSocket(server.getLocalPort(), 1, LOOPBACK));
            deaf.bind(new InetSocketAddress(LOOPBACK, 0));
            attempt("refused", () -> new Socket(LOOPBACK, deaf.getLocalPort()));
            attempt("refused in time", () -> new Socket().connect(deaf.getLocalSocketAddress(), 9000));
            server.setSoTimeout(10);
            attempt("no client", server::accept);
            client.setSoTimeout(10);
            attempt("no data", () -> client.getInputStream().read());
            client.setSoTimeout(0);
            peer.setSoLinger(true, 0);
            peer.close();
            attempt("read after reset", () -> client.getInputStream().read());
            attempt("write after reset", () -> client.getOutputStream().write(1));
        }
    }

    static void closeWakes() throws Exception {
        try (ServerSocket server = listen(); Socket reader = connect(server); Socket writer = connect(server); Socket a = server.accept(); Socket b = server.accept();
             DatagramSocket receiver = new DatagramSocket(0, LOOPBACK)) {
            InputStream in = reader.getInputStream();
            OutputStream out = writer.getOutputStream();
            List<Future<?>> blocked = Arrays.asList(start(server::accept), start(in::read), start(() -> receiver.receive(packet(1))),
                    start(() -> { for (byte[] data = new byte[1 << 16]; ; ) out.write(data); }));
            Thread.sleep(100);
            for (Closeable each : Arrays.<Closeable>asList(server, reader, receiver, writer)) each.close();
            for (Future<?> each : blocked) {
                try { each.get(); } catch (ExecutionException e) { System.out.println("closed: " + e.getCause().getClass()); }
            }
        }
    }

    static void datagrams() throws Exception {
        try (DatagramSocket a = new DatagramSocket(0, LOOPBACK); DatagramSocket b = new DatagramSocket(0, LOOPBACK)) {
            a.setReceiveBufferSize(20000);
            a.setTrafficClass(8);
            System.out.println(a.getBroadcast() + " " + a.getReuseAddress() + " " + a.getReceiveBufferSize() + " " + a.getTrafficClass() + " " + a.getLocalAddress());
            for (String text : new String[] {"hello", "", "longer than the packet"}) {
                a.send(new DatagramPacket(("-" + text).getBytes(), 1, text.length(), b.getLocalSocketAddress()));
                DatagramPacket p = packet(8);
                b.receive(p);
                System.out.println(new String(p.getData(), p.getOffset(), p.getLength()) + "|" + p.getAddress() + " " + (p.getPort() == a.getLocalPort()));
            }
            attempt("port in use", () -> new DatagramSocket(a.getLocalPort(), LOOPBACK));
            attempt("too long", () -> a.send(new DatagramPacket(new byte[65530], 65530, b.getLocalSocketAddress())));
            b.setSoTimeout(10);
            attempt("no packet", () -> b.receive(packet(1)));

            int port = a.getLocalPort();
            a.connect(b.getLocalSocketAddress());
            b.close();
            a.send(packet(1));
            attempt("peer gone", () -> a.receive(packet(1)));
            a.disconnect();
            a.send(new DatagramPacket(new byte[3], 3, LOOPBACK, port));
            DatagramPacket p = packet(8);
            a.receive(p);
            System.out.println("port kept: " + p.getLength());
        }
    }

    @SuppressWarnings("deprecation")
    static void multicast() throws Exception {
        NetworkInterface lo = NetworkInterface.getByInetAddress(LOOPBACK);
        try (MulticastSocket s = new MulticastSocket(new InetSocketAddress(LOOPBACK, 0))) {
            System.out.println(s.getTimeToLive() + " " + s.getLoopbackMode() + " " + s.getNetworkInterface().getIndex() + " " + s.getInterface());
            s.setTimeToLive(200);
            s.setLoopbackMode(true);
            s.setNetworkInterface(lo);
            System.out.println(s.getTimeToLive() + " " + s.getTTL() + " " + s.getLoopbackMode() + " " + s.getNetworkInterface());
            s.setInterface(LOOPBACK);
            System.out.println(s.getInterface());
            InetSocketAddress group = new InetSocketAddress("239.255.0.1", 0);
            s.joinGroup(group, lo);
            attempt("joined twice", () -> s.joinGroup(group, lo));
            s.leaveGroup(group, lo);
            attempt("left twice", () -> s.leaveGroup(group, lo));
        }
    }

    static ServerSocket listen() throws IOException { return new ServerSocket(0, 5, LOOPBACK); }

    static Socket connect(ServerSocket server) throws IOException { return new Socket(LOOPBACK, server.getLocalPort()); }

    static DatagramPacket packet(int length) { return new DatagramPacket(new byte[length + 2], 2, length); }

    static Future<?> start(Action action) {
        FutureTask<?> task = new FutureTask<>(() -> { action.run(); return null; });
        new Thread(task).start();
        return task;
    }

    static void attempt(String what, Action action) {
        try { action.run(); System.out.println(what + ": succeeded"); } catch (Exception e) { System.out.println(what + ": " + e); }
    }
}
