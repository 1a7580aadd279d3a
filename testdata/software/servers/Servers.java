import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.*;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.*;
import java.io.IOException;
import java.net.*;
import java.net.http.HttpClient;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.stream.IntStream;
import javax.servlet.http.*;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.servlet.ServletContextHandler;

/** Posts to an echo service on Jetty and on Netty, over the loopback interface. */
public class Servers {
    public static class Echo extends HttpServlet {
        @Override protected void doPost(HttpServletRequest in, HttpServletResponse out) throws IOException {
            in.getSession();
            out.getOutputStream().write(in.getInputStream().readAllBytes());
        }
    }

    static void post(URI uri) {
        HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        System.out.println(IntStream.range(0, 40)
            .mapToObj(i -> java.net.http.HttpRequest.newBuilder(uri).POST(BodyPublishers.ofString((i + " ").repeat(i * 500))).build())
            .map(request -> client.sendAsync(request, BodyHandlers.ofString())).toList()
            .stream().map(response -> response.join().body().hashCode()).toList());
    }

    public static void main(String[] args) throws Exception {
        InetSocketAddress loopback = new InetSocketAddress("127.0.0.1", 0);
        Server jetty = new Server(loopback);
        new ServletContextHandler(jetty, "/", true, false).addServlet(Echo.class, "/");
        jetty.start();
        post(jetty.getURI());
        jetty.stop();

        EventLoopGroup loops = new NioEventLoopGroup(2);
        Channel netty = new ServerBootstrap().group(loops).channel(NioServerSocketChannel.class).childHandler(new ChannelInitializer<>() {
            @Override protected void initChannel(Channel channel) {
                channel.pipeline().addLast(new HttpServerCodec(), new HttpObjectAggregator(1 << 20), new SimpleChannelInboundHandler<FullHttpRequest>() {
                    @Override protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
                        FullHttpResponse response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK, request.content().retain());
                        HttpUtil.setContentLength(response, response.content().readableBytes());
                        context.writeAndFlush(response);
                    }
                });
            }
        }).bind(loopback).sync().channel();
        post(URI.create("http:/" + netty.localAddress()));
        loops.shutdownGracefully(0, 5, java.util.concurrent.TimeUnit.SECONDS).sync();
    }
}
