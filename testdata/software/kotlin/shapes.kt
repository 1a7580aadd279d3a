sealed class Shape
data class Square(val side: Int) : Shape()
data class Box(val width: Int, val height: Int) : Shape()

fun Shape.area() = when (this) {
    is Square -> side * side
    is Box -> width * height
}

fun main() {
    val shapes = sequence { for (i in 1..9) yield(if (i % 2 == 0) Square(i) else Box(i, i + 1)) }
    println(shapes.groupBy { it.area() % 3 }.toSortedMap())
}
