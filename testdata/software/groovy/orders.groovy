import groovy.json.*
import groovy.transform.*

trait Priced { abstract BigDecimal getPrice(); BigDecimal taxed() { price * 1.2 } }
@Canonical class Order implements Priced { String item; int count; BigDecimal price }
@Memoized BigInteger fib(int n) { n < 2 ? n : fib(n - 1) + fib(n - 2) }

def orders = (1..2000).collect { new Order("item${it % 7}", it % 5, it / 8) }
def totals = orders.groupBy { it.item }.collectEntries { k, v -> [k, v.sum { it.taxed() * it.count }] }
println new JsonSlurperClassic().parseText(JsonOutput.toJson(totals)).sort()
def xml = new StringWriter()
new groovy.xml.MarkupBuilder(xml).orders { orders.take(3).each { order(item: it.item, it.price) } }
println new XmlSlurper().parseText(xml.toString()).order*.@item
String.metaClass.shout = { -> delegate.toUpperCase() + '!' }
println "${'done'.shout()} ${fib(150)} ${new GroovyShell().evaluate('(1..10).inject(1) { a, b -> a * b }')}"
println 'echo child'.execute().text
