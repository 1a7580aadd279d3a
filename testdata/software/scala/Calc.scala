import scala.concurrent._, duration._, ExecutionContext.Implicits.global

sealed trait Term
case class Number(value: BigInt) extends Term
case class Product(left: Term, right: Term) extends Term

object Calc extends App {
  def evaluate(term: Term): BigInt = term match {
    case Number(n) => n
    case Product(a, b) => evaluate(a) * evaluate(b)
  }
  def factorial(n: Int) = Future(evaluate((1 to n).map(Number(_): Term).reduce(Product)))
  println(Await.result(Future.traverse(List(5, 20, 40))(factorial), 1.minute))
  println((1 to 1000).par.filter(_ % 7 == 0).sum)
}
