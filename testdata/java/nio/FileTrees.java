import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.time.Instant;
import java.util.*;
import java.util.concurrent.*;
import java.util.stream.Stream;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.*;
import static java.nio.file.StandardWatchEventKinds.*;

/** The default file system: attributes, links, folders, stores, users and watching. */
public class FileTrees {
    static Path root;

    static void show(String what, Callable<?> call) {
        Object result;
        try { result = call.call(); } catch (Exception e) { result = e; }
        System.out.println(what + ": " + String.valueOf(result).replace(root.toString(), ""));
    }

    static void attributes(Path file, Path link) throws Exception {
        for (String time : new String[] {"2001-02-03T04:05:06.123456789Z", "1960-01-01T00:00:00.5Z"}) {
            FileTime when = FileTime.from(Instant.parse(time));
            show("time", () -> Files.getLastModifiedTime(Files.setLastModifiedTime(file, when)));
            show("time of link", () -> Files.getLastModifiedTime(Files.setAttribute(link, "lastModifiedTime", when, NOFOLLOW_LINKS), NOFOLLOW_LINKS));
        }
        show("created in 1960", () -> Files.readAttributes(file, BasicFileAttributes.class).creationTime().equals(Files.getLastModifiedTime(file)));
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-----"));
        show("mode of link", () -> Files.setAttribute(link, "unix:mode", 0600, NOFOLLOW_LINKS));
        show("unix", () -> new TreeMap<>(Files.readAttributes(link, "unix:mode,nlink,size,rdev,isRegularFile")));
        show("device", () -> new TreeMap<>(Files.readAttributes(Paths.get("/dev/null"), "unix:rdev,isOther,owner,group")));
        show("checks", () -> Files.isExecutable(file) + " " + Files.exists(link) + " " + Files.isDirectory(root) + " " + Files.isRegularFile(root.resolve("no")) + " " + Files.notExists(root.resolve("no")));

        UserPrincipalLookupService users = FileSystems.getDefault().getUserPrincipalLookupService();
        show("users", () -> users.lookupPrincipalByName("root") + " " + users.lookupPrincipalByGroupName("root") + " " + users.lookupPrincipalByName("54321"));
        show("no user", () -> users.lookupPrincipalByName("no such user"));
        show("no group", () -> users.lookupPrincipalByGroupName("no such group"));
        show("same owner", () -> Files.setOwner(file, Files.getOwner(file)));
        show("owner without a name", () -> Files.getOwner(Files.setAttribute(link, "unix:uid", 54321, NOFOLLOW_LINKS), NOFOLLOW_LINKS));

        UserDefinedFileAttributeView extra = Files.getFileAttributeView(file, UserDefinedFileAttributeView.class);
        show("write extra", () -> extra.write("colour", ByteBuffer.wrap("green".getBytes())) + " " + extra.list() + " " + extra.size("colour"));
        show("read extra", () -> new String((byte[]) Files.getAttribute(file, "user:colour")));
        show("no room for extra", () -> extra.read("colour", ByteBuffer.allocate(2)));
        show("delete extra", () -> { extra.delete("colour"); return extra.size("colour"); });

        FileStore store = Files.getFileStore(file);
        show("store", () -> store + " " + store.type() + " " + store.isReadOnly() + " " + (store.getTotalSpace() >= store.getUnallocatedSpace() && store.getUsableSpace() > 0));
        show("proc", () -> Files.getFileStore(Paths.get("/proc/self")).type());
    }

    static void folders(Path file, Path link) throws Exception {
        Path folder = Files.createDirectory(root.resolve("folder"));
        show("copy", () -> Arrays.equals(Files.readAllBytes(file), Files.readAllBytes(Files.copy(file, folder.resolve("copy"), COPY_ATTRIBUTES))));
        show("copy interruptibly", () -> Files.size(Files.copy(file, folder.resolve("copy"), REPLACE_EXISTING, com.sun.nio.file.ExtendedCopyOption.INTERRUPTIBLE)));
        show("copy what has no size", () -> Files.size(Files.copy(Paths.get("/proc/self/status"), root.resolve("status"))) > 0);
        show("copy link", () -> Files.readSymbolicLink(Files.copy(link, folder.resolve("link"), NOFOLLOW_LINKS)));
        show("copy over", () -> Files.copy(file, folder.resolve("copy")));
        show("move over a folder", () -> Files.move(file, folder, REPLACE_EXISTING));
        show("real path", () -> folder.resolve("../link").toRealPath());
        show("real path of dangling link", () -> folder.resolve("link").toRealPath());
        show("real path below a file", () -> file.resolve("..").toRealPath());
        show("loop", () -> Files.createSymbolicLink(root.resolve("loop"), Paths.get("loop")).toRealPath());
        show("hard link twice", () -> Files.createLink(Files.createLink(root.resolve("hard"), file), file));
        show("list a file", () -> Files.list(file));
        show("delete a full folder", () -> Files.deleteIfExists(folder));

        for (int i = 0; i < 1000; i++) Files.createFile(folder.resolve("a rather long name, number " + i));
        try (Stream<Path> all = Files.walk(folder)) { show("walk", all::count); }
        try (SecureDirectoryStream<Path> open = (SecureDirectoryStream<Path>) Files.newDirectoryStream(folder)) {
            open.move(Paths.get("copy"), open, Paths.get("moved"));
            PosixFileAttributeView view = open.getFileAttributeView(Paths.get("moved"), PosixFileAttributeView.class);
            view.setPermissions(PosixFilePermissions.fromString("rw-------"));
            view.setTimes(FileTime.fromMillis(1500), null, null);
            show("relative", () -> view.readAttributes().lastModifiedTime() + " " + PosixFilePermissions.toString(view.readAttributes().permissions()));
            for (Path entry : open) open.deleteFile(entry.getFileName());
            show("emptied", () -> folder.toFile().list().length);
        }
    }

    static void watch() throws Exception {
        WatchService service = FileSystems.getDefault().newWatchService();
        Path folder = Files.createDirectory(root.resolve("watched"));
        WatchKey key = folder.register(service, ENTRY_CREATE, ENTRY_DELETE);
        Files.delete(Files.createFile(folder.resolve("brief")));
        for (int seen = 0; seen < 2; key.reset())
            for (WatchEvent<?> event : service.take().pollEvents()) System.out.println(++seen + " " + event.kind() + " " + event.context());
        show("watch missing", () -> root.resolve("no").register(service, ENTRY_CREATE));
        key.cancel();
        service.close();
        show("closed", service::take);
    }

    public static void main(String[] args) throws Exception {
        root = Files.createTempDirectory(Paths.get("."), "nio").toRealPath();
        byte[] content = new byte[300000];
        Arrays.fill(content, 1000, 200000, (byte) 7);
        Path file = Files.write(root.resolve("file"), content), link = Files.createSymbolicLink(root.resolve("link"), Paths.get("file"));
        attributes(file, link);
        folders(file, link);
        watch();
    }
}
