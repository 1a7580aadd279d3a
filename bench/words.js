// A short script for Rhino to compile and run, so that starting is most of the work.
var counts = {};
"load and link and initialise, then load some more".split(/\W+/).forEach(function (word) {
    counts[word] = (counts[word] || 0) + 1;
});
var list = new java.util.ArrayList();
Object.keys(counts).sort().forEach(function (word) { list.add(word + "=" + counts[word]); });
print(list, JSON.stringify(counts));
