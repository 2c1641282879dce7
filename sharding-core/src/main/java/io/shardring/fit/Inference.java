package io.shardring.fit;

import io.shardring.resp.Bytes;
import java.util.List;
import java.util.Optional;

/** Works out a table that only the keys can tell. It hears of every key, and keeps a fixed amount of state. */
interface Inference {
    void add(int node, Bytes key);

    /** Nothing if the keys show no such table. */
    Optional<Candidate> infer(List<Sample.Found> sample);
}
