// flags: -Djava.awt.headless=true -Duser.home=.
import java.awt.*;
import java.awt.color.ColorSpace;
import java.awt.font.TextLayout;
import java.awt.geom.Ellipse2D;
import java.awt.image.*;
import java.io.*;
import java.util.Arrays;
import javax.imageio.ImageIO;

// The JDK's own C libraries draw, lay out text, filter, convert colours, and read and write JPEG.
public class Drawing {
    static void show(String what, BufferedImage image) {
        System.out.println(what + " " + Arrays.hashCode(image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth())));
    }

    public static void main(String[] args) throws Exception {
        BufferedImage image = new BufferedImage(120, 60, BufferedImage.TYPE_INT_RGB);
        Graphics2D g = image.createGraphics();
        g.setColor(Color.ORANGE);
        g.fillRect(5, 5, 50, 20);
        g.drawLine(0, 59, 119, 0);
        g.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        g.setColor(new Color(0, 90, 200, 128));
        g.fill(new Ellipse2D.Double(30.5, 10, 60, 40));
        show("shapes", image);

        g.setFont(new Font(Font.SERIF, Font.PLAIN, 18));
        g.drawString("fj\u00f6rd", 4, 50);
        TextLayout shaped = new TextLayout("\u0633\u0644\u0627\u0645 office", g.getFont(), g.getFontRenderContext());
        shaped.draw(g, 10, 30);
        show("text " + g.getFontMetrics().stringWidth("fj\u00f6rd") + " " + shaped.getAdvance(), image);

        show("blurred", new ConvolveOp(new Kernel(3, 1, new float[] {.25f, .5f, .25f})).filter(image, null));
        show("grey", new ColorConvertOp(ColorSpace.getInstance(ColorSpace.CS_GRAY), null).filter(image, null));

        ByteArrayOutputStream jpeg = new ByteArrayOutputStream();
        ImageIO.write(image, "jpg", jpeg);
        show("JPEG", ImageIO.read(new ByteArrayInputStream(jpeg.toByteArray())));
        try {
            ImageIO.read(new ByteArrayInputStream(Arrays.copyOf(jpeg.toByteArray(), 30)));
        } catch (IOException e) {
            System.out.println(e); // The C code left by longjmp.
        }
    }
}
