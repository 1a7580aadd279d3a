import com.thoughtworks.xstream.XStream;
import com.thoughtworks.xstream.io.xml.DomDriver;
import java.security.MessageDigest;
import java.util.*;
import org.apache.logging.log4j.LogManager;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.mockito.Mockito;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.*;

public class Shop {
    public static class Prices { public int of(String item) { throw new IllegalStateException(); } }

    @Value("#{T(Math).max(2, 3) * 7}") int price;

    @Bean Prices prices() { return Mockito.when(Mockito.mock(Prices.class).of("tea")).thenReturn(price).getMock(); }

    @Bean TreeMap<String, Integer> bill(Prices prices) { return new TreeMap<>(Collections.singletonMap("tea", prices.of("tea"))); }

    public static void main(String[] args) throws Exception {
        try (AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext(Shop.class)) {
            XStream xml = new XStream(new DomDriver());
            String bill = xml.toXML(context.getBean("bill"));
            Mockito.verify(context.getBean(Prices.class)).of("tea");
            byte[] digest = MessageDigest.getInstance("Whirlpool", new BouncyCastleProvider()).digest(bill.getBytes());
            LogManager.getLogger().info("{} {}", xml.fromXML(bill), Base64.getEncoder().encodeToString(digest));
        }
    }
}
