# packages: junit4 iproute2
# Only JAVA_HOME names the VM. GRADLE_HOME is Gradle 9, such as share/gradle-9.3.1 of conda-forge's package.
: "${GRADLE_HOME:?must name Gradle 9}"
# Gradle's file locks listen on every address, so it gets a network that has only loopback.
[ "$1" = isolated ] || exec unshare --map-root-user --net bash -eo pipefail "$0" isolated
ip link set lo up
export JAVA_HOME=$JDK
gradle() { "$GRADLE_HOME/bin/gradle" --offline --console plain --gradle-user-home home "$@" | sed 's/ in [0-9ms ]*$//'; }
trap 'gradle --stop' EXIT
gradle build run
sed -i s/Hello/Goodbye/ src/main/java/shop/Main.java
gradle build run # The same daemon must see the change.
gradle --status | grep -c IDLE
