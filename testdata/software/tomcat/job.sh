# packages: tomcat10 curl
# Only JAVA_HOME names the VM. The server picks a free port on loopback, and logs it.
export JAVA_HOME=$JDK CATALINA_BASE=$PWD CATALINA_PID=$PWD/pid CATALINA_OPTS=-Xmx256m
home=/usr/share/tomcat10
mkdir logs temp
cp $home/etc/{catalina.properties,web.xml} conf
$home/bin/catalina.sh version | grep 'Server number'
$home/bin/catalina.sh configtest >/dev/null
$home/bin/catalina.sh start | tail -1
pid=$(cat pid)
trap 'kill $pid' EXIT
until grep -q 'Server startup' logs/catalina.out; do
  kill -0 "$pid"
  sleep 0.1
done
port=$(sed -n 's/.*Starting ProtocolHandler.*auto-1-\([0-9]*\).*/\1/p' logs/catalina.out)
curl --silent --show-error --noproxy '*' "http://127.0.0.1:$port/?name=Tomcat"
$home/bin/catalina.sh stop 60 2>/dev/null | tail -1
trap - EXIT
grep -c 'Destroying ProtocolHandler' logs/catalina.out
