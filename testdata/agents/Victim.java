/** What agents break, each in its own way. With an argument it has itself retransformed, or meets a fault of its own. */
public class Victim {
    public static void main(String[] args) throws Exception {
        if (args.length == 0) {
            System.out.println(Patient.treat() + Patient.label());
        } else if (args[0].equals("retransform")) {
            Patient.label();
            Agent.first.addTransformer(new Agent.Replacer("Patient", args[1], args[2]), true);
            Agent.first.retransformClasses(Patient.class);
        } else {
            Patient.visit();
        }
    }
}

class Patient {
    static int ward;

    static int treat() { return Doctor.dose() + ward; }
    static String label() { return " before"; }
    static void visit() { new Absent(); }
}

class Doctor { static int dose() { return 1; } }
class Absent {}
