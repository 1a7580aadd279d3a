import com.sun.security.auth.module.UnixSystem;
import java.util.Arrays;

public class UnixUser {
    public static void main(String[] args) {
        UnixSystem user = new UnixSystem();
        System.out.println(user.getUsername() + " " + user.getUid() + " " + user.getGid() + " " + Arrays.toString(user.getGroups()));
    }
}
