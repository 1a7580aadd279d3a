package test

import (
	"path/filepath"
	"strings"
	"testing"

	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
)

const window = `import java.awt.*;
import java.awt.event.*;
import java.util.concurrent.CountDownLatch;
import javax.swing.*;

public class Clicked {
    public static void main(String[] args) throws Exception {
        CountDownLatch painted = new CountDownLatch(1), clicked = new CountDownLatch(1);
        JButton button = new JButton("press") {
            @Override public void paint(Graphics g) {
                super.paint(g);
                painted.countDown();
            }
        };
        JFrame frame = new JFrame();
        SwingUtilities.invokeAndWait(() -> {
            button.addActionListener(e -> clicked.countDown());
            frame.add(button);
            frame.setBounds(0, 0, 200, 100);
            frame.setVisible(true);
        });
        painted.await();
        Robot robot = new Robot();
        robot.mouseMove(100, 60);
        robot.mousePress(InputEvent.BUTTON1_DOWN_MASK);
        robot.mouseRelease(InputEvent.BUTTON1_DOWN_MASK);
        clicked.await();
        System.out.println("clicked on " + Toolkit.getDefaultToolkit().getScreenSize());
        SwingUtilities.invokeAndWait(frame::dispose);
    }
}`

func TestAWindowTakesAClick(t *testing.T) {
	server := []string{installed(t, "/usr/bin/xvfb-run", "xvfb"), "-a", "-s", "-screen 0 320x240x24 -nolisten tcp"}
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) { // Not in parallel, as two servers could pick one display.
		sh := newShell(t, j)
		sh.write("Clicked.java", window)
		sh.tool("javac", "Clicked.java")
		sh.expectAsJava(server, "clicked", "-Duser.home=.", "Clicked")
	})
}

const token = `import java.security.*;

public class Token {
    public static void main(String[] args) throws Exception {
        Provider provider = Security.getProvider("SunPKCS11");
        provider = provider == null
            ? (Provider) Class.forName("sun.security.pkcs11.SunPKCS11").getConstructor(String.class).newInstance("token.cfg")
            : (Provider) Provider.class.getMethod("configure", String.class).invoke(provider, "token.cfg");
        KeyStore.getInstance("PKCS11", provider).load(null, "1234".toCharArray());
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA", provider);
        generator.initialize(1024);
        KeyPair pair = generator.generateKeyPair();
        Signature signer = Signature.getInstance("SHA256withRSA", provider), checker = Signature.getInstance("SHA256withRSA", "SunRsaSign");
        signer.initSign(pair.getPrivate());
        signer.update(new byte[100]);
        checker.initVerify(pair.getPublic());
        checker.update(new byte[100]);
        System.out.println(provider.getName() + " signed: " + checker.verify(signer.sign()));
    }
}`

func TestAPKCS11TokenSigns(t *testing.T) {
	module := installed(t, "/usr/lib/softhsm/libsofthsm2.so", "softhsm2")
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		t.Parallel()
		sh := newShell(t, j).with("SOFTHSM2_CONF=softhsm.conf")
		sh.write("softhsm.conf", "directories.tokendir = "+t.TempDir()+"\n")
		sh.write("token.cfg", "name = Test\nslotListIndex = 0\nlibrary = "+module+"\n")
		sh.write("Token.java", token)
		sh.tool("javac", "Token.java")
		if made := sh.run("softhsm2-util", "--init-token", "--free", "--label=test", "--pin=1234", "--so-pin=5678"); made.status != 0 {
			t.Fatalf("softhsm2-util: %+v", made)
		}
		sh.expectAsJava(nil, "signed: true", "Token")
	})
}

const mappings = `import java.nio.file.*;

public class Mappings {
    public static void main(String[] args) throws Exception {
        if (args.length > 0) new java.awt.image.BufferedImage(1, 1, 1).createGraphics().fillRect(0, 0, 1, 1);
        java.net.InetAddress.getByName("localhost");
        Files.readAllLines(Paths.get("/proc/self/maps")).stream().filter(line -> line.endsWith(".so")).forEach(System.out::println);
    }
}`

func TestTheJDKsLibrariesAreLoadedOnlyOnDemand(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		t.Parallel()
		sh := newShell(t, j)
		sh.write("Mappings.java", mappings)
		sh.tool("javac", "Mappings.java")
		folder, err := filepath.EvalSymlinks(j.LibDir())
		sh.must(err)
		if got := sh.gojava("Mappings"); got.status != 0 || strings.Contains(got.stdout, folder) {
			t.Errorf("a program that does not draw gave %+v", got)
		}
		got := sh.gojava("-Djava.awt.headless=true", "Mappings", "draw")
		if !strings.Contains(got.stdout, folder+"/libawt.so") || strings.Contains(got.stdout, "/libjvm.so") {
			t.Errorf("a program that draws gave %+v; want libawt.so, and not the JDK's libjvm.so", got)
		}
	})
}
