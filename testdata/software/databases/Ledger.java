import java.math.BigDecimal;
import java.sql.*;

public class Ledger {
    public static void main(String[] args) throws SQLException {
        try (Connection c = DriverManager.getConnection(args[0]); Statement s = c.createStatement()) {
            if (args[1].equals("fill")) {
                s.execute("create table entry (id int primary key, account varchar(20), amount decimal(10, 2))");
                s.execute("create index by_account on entry (account)");
                c.setAutoCommit(false);
                PreparedStatement insert = c.prepareStatement("insert into entry values (?, ?, ?)");
                for (int i = 0; i < 5000; i++) {
                    insert.setInt(1, i);
                    insert.setString(2, "account" + i % 4);
                    insert.setBigDecimal(3, BigDecimal.valueOf(i * 37 % 1000, 2));
                    insert.addBatch();
                }
                insert.executeBatch();
                c.commit();
                s.execute("delete from entry where id > 10");
                c.rollback();
                return;
            }
            ResultSet r = s.executeQuery("select a.account, sum(b.amount) from entry a join entry b on b.id = a.id + 1 group by a.account order by 1");
            while (r.next()) System.out.println(r.getString(1) + " " + r.getBigDecimal(2));
        }
    }
}
