// flags: -Djava.awt.headless=true
import java.awt.*;
import java.awt.color.*;
import java.awt.datatransfer.DataFlavor;
import java.awt.geom.*;
import java.awt.image.BufferedImage;
import java.beans.*;
import java.io.*;
import java.util.Arrays;
import java.util.concurrent.Callable;
import javax.imageio.ImageIO;

public class Headless {
    static void attempt(String what, Callable<?> action) {
        try {
            System.out.println(what + ": " + action.call());
        } catch (Throwable e) {
            System.out.println(what + ": " + e.getClass());
        }
    }

    static int pixels(BufferedImage image) {
        return Arrays.hashCode(image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth()));
    }

    static BufferedImage stripes() {
        BufferedImage image = new BufferedImage(16, 16, BufferedImage.TYPE_INT_RGB);
        for (int i = 0; i < 256; i++) image.setRGB(i % 16, i / 16, 0xff000000 | i % 4 * 0x403020);
        return image;
    }

    public static void main(String[] args) {
        attempt("colour", () -> Color.decode("#336699").darker() + " " + Color.getHSBColor(.3f, .5f, .7f));
        attempt("rectangle", () -> new Rectangle(0, 0, 4, 4).intersection(new Rectangle(2, 2, 4, 4)) + " " + new Insets(1, 2, 3, 4));
        attempt("area", () -> new Area(AffineTransform.getQuadrantRotateInstance(1).createTransformedShape(new Ellipse2D.Double(0, 0, 4, 2))).getBounds());
        attempt("font", () -> new Font("Dialog", Font.BOLD, 12).getSize());
        attempt("profile", () -> {
            ICC_ProfileRGB profile = (ICC_ProfileRGB) ICC_Profile.getInstance(ICC_Profile.getInstance(ColorSpace.CS_sRGB).getData());
            return profile.getNumComponents() + " " + Arrays.deepToString(profile.getMatrix()) + " " + profile.getTRC(0).length;
        });
        attempt("absent tag", () -> ICC_Profile.getInstance(ColorSpace.CS_GRAY).getData(ICC_Profile.icSigRedTRCTag));
        attempt("no profile", () -> ICC_Profile.getInstance(new byte[200]));
        attempt("window", () -> new Frame());
        attempt("toolkit", () -> Toolkit.getDefaultToolkit().getScreenSize());
        attempt("event queue", () -> { EventQueue.invokeAndWait(() -> System.out.println(EventQueue.isDispatchThread())); return "done"; });
        attempt("flavor", () -> DataFlavor.stringFlavor.getMimeType());
        attempt("bean", () -> Introspector.getBeanInfo(Point.class).getPropertyDescriptors().length);
        attempt("editor", () -> { PropertyEditor editor = PropertyEditorManager.findEditor(int.class); editor.setAsText("7"); return editor.getValue(); });
        attempt("bean as XML", () -> {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (XMLEncoder encoder = new XMLEncoder(bytes)) { encoder.writeObject(new Rectangle(1, 2, 3, 4)); }
            return new XMLDecoder(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        });
        for (String format : new String[] {"png", "gif", "bmp"}) {
            attempt(format, () -> {
                ImageIO.write(stripes(), format, new File("image"));
                return pixels(ImageIO.read(new File("image")));
            });
        }
    }
}
