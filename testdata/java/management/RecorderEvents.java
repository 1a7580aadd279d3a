import jdk.jfr.*;

/** What a program sees of Flight Recorder's API while nothing is being recorded. */
public class RecorderEvents {
    @Label("Sale")
    static class Sale extends Event {
        int amount;
    }

    public static void main(String[] args) {
        Sale sale = new Sale();
        sale.begin();
        sale.amount = 3;
        sale.commit();
        System.out.println(sale.isEnabled() + " " + FlightRecorder.isInitialized());
        ValueDescriptor field = new ValueDescriptor(int.class, "amount", java.util.Arrays.asList(new AnnotationElement(Label.class, "Amount")));
        System.out.println(field.getTypeName() + " " + field.getLabel() + " " + field.getDescription());
    }
}
