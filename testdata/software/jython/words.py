import collections, decimal, hashlib, json, os, pickle, re, threading, unittest, zlib
from java.util import ArrayList, Collections, Comparator

text = open('/usr/share/common-licenses/GPL-3').read()
counts = collections.Counter(re.findall(r'[a-z]+', text))
print json.dumps(sorted(counts.items(), key=lambda p: (-p[1], p[0]))[:5])
print hashlib.sha1(zlib.decompress(zlib.compress(text))).hexdigest(), pickle.loads(pickle.dumps(counts)) == counts
print decimal.Decimal(2).sqrt(), 3 ** 200, os.path.isdir('.'), os.stat('words.py').st_size

class ByLength(Comparator):
    def compare(self, a, b): return cmp((len(b), a), (len(a), b))

words = ArrayList(counts.keys())
worker = threading.Thread(target=Collections.sort, args=(words, ByLength()))
worker.start()
worker.join()
print words.subList(0, 3)
