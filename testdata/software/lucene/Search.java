import java.nio.file.*;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.queryparser.classic.QueryParser;
import org.apache.lucene.search.*;
import org.apache.lucene.store.*;

public class Search {
    public static void main(String[] args) throws Exception {
        Directory index = new MMapDirectory(Path.of("index"));
        try (IndexWriter writer = new IndexWriter(index, new IndexWriterConfig(new StandardAnalyzer()).setMaxBufferedDocs(50))) {
            for (Path file : Files.list(Path.of(args[0])).sorted().toList()) {
                for (String paragraph : Files.readString(file).split("\n\n")) {
                    writer.addDocument(java.util.List.of(new TextField("text", paragraph, Field.Store.NO), new StoredField("file", file.toString())));
                }
            }
            writer.forceMerge(1);
        }
        try (IndexReader reader = DirectoryReader.open(index)) {
            TopDocs top = new IndexSearcher(reader).search(new QueryParser("text", new StandardAnalyzer()).parse(args[1]), 5);
            for (ScoreDoc hit : top.scoreDocs) System.out.println(hit.score);
            System.out.println(top.totalHits + " in " + reader.numDocs());
        }
    }
}
