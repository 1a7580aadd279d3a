%w[json set erb digest stringio time bigdecimal].each { |name| require name }

Item = Struct.new(:name, :count) { include Comparable; def <=>(other) count <=> other.count end }
items = (1..3000).map { |i| Item.new("item#{i % 11}", i * i % 97) }
totals = items.group_by(&:name).transform_values { |group| group.sum(&:count) }
puts JSON.parse(totals.to_json).max_by(3) { |_, v| v }.inspect, items.max.count
puts ERB.new('<%= totals.size %> kinds').result(binding), Digest::SHA256.hexdigest(Marshal.dump(totals))
squares = Enumerator.new { |out| 1.step { |i| out << i * i } }
puts Array.new(5) { squares.next }.inspect, 4.times.map { |i| Thread.new { (2**(64 * i)).digits.sum } }.map(&:value).inspect
File.write('out.txt', Time.utc(2020, 2, 29).iso8601)
puts File.read('out.txt'), java.util.TreeMap.new(totals).first_key
