package io.shardring.routing;

import io.shardring.command.Command;
import io.shardring.node.Node;
import io.shardring.resp.Bytes;
import io.shardring.resp.Request;
import io.shardring.ring.Topology;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A command's keys, shared out among their nodes. */
final class Parts {
    private final Command command;
    private final List<Node> nodes = new ArrayList<>();
    private final int[] ofEachKey;
    private final int[] sizes;

    Parts(Command command, Topology topology) {
        this.command = command;
        List<Bytes> keys = command.keys();
        List<Node> all = topology.destinations();
        ofEachKey = new int[keys.size()];
        sizes = new int[Math.min(keys.size(), all.size())];
        // Counted from 1, so that 0 is a node with no part yet.
        int[] partOfNode = new int[all.size()];
        for (int key = 0; key < ofEachKey.length; key++) {
            int node = topology.ownerIndex(keys.get(key));
            if (partOfNode[node] == 0) {
                nodes.add(all.get(node));
                partOfNode[node] = nodes.size();
            }
            ofEachKey[key] = partOfNode[node] - 1;
            sizes[ofEachKey[key]]++;
        }
    }

    /** One for each part, in the order of their first keys. */
    List<Node> nodes() {
        return nodes;
    }

    /** For each key, the number of its part. */
    int[] ofEachKey() {
        return ofEachKey;
    }

    /** Each part as a command: what comes before the keys, then its keys with their values, then their stream ids. */
    List<Request> requests() {
        int head = command.positions()[0];
        int stride = command.name().equals("MSET") ? 2 : 1;
        boolean ids = command.name().equals("XREAD");
        int[][] places = new int[nodes.size()][];
        for (int part = 0; part < places.length; part++) {
            places[part] = new int[head + sizes[part] * (ids ? 2 : stride)];
            Arrays.setAll(places[part], place -> place);
        }
        int[] filled = new int[places.length];
        for (int key = 0; key < ofEachKey.length; key++) {
            int part = ofEachKey[key];
            int at = head + stride * filled[part]++;
            int position = command.positions()[key];
            places[part][at] = position;
            if (stride > 1) {
                places[part][at + 1] = position + 1;
            } else if (ids) {
                places[part][at + sizes[part]] = position + ofEachKey.length;
            }
        }
        List<Request> requests = new ArrayList<>(places.length);
        for (int[] selection : places) {
            requests.add(command.request().select(selection));
        }
        return requests;
    }
}
