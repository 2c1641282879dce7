package io.shardring.ring;

import static java.util.Objects.requireNonNull;

import io.shardring.placement.Layout;
import io.shardring.settings.ShardringSettings;
import java.util.function.UnaryOperator;

/** The settings that match a record, for the user to commit. They hold no credentials. */
public final class Yaml {
    private Yaml() {}

    public static String of(RingRecord record) {
        return of(record, name -> requireNonNull(record.addresses().get(name)).url());
    }

    static String of(RingRecord record, UnaryOperator<String> address) {
        StringBuilder yaml = new StringBuilder("sharding:\n  redis:\n    revision: " + record.revision() + "\n");
        if (record.to().virtualNodes() != ShardringSettings.DEFAULT_VIRTUAL_NODES) {
            yaml.append("    placement:\n      virtual-nodes: ")
                    .append(record.to().virtualNodes())
                    .append('\n');
        }
        yaml.append("    nodes:\n");
        for (Layout.Member member : record.intended().members()) {
            yaml.append("      - name: ").append(quoted(member.name())).append('\n');
            yaml.append("        url: ")
                    .append(quoted(address.apply(member.name())))
                    .append('\n');
            if (member.weight() != 1) {
                yaml.append("        weight: ").append(member.weight()).append('\n');
            }
        }
        return yaml.toString();
    }

    private static String quoted(String text) {
        return "'" + text.replace("'", "''") + "'";
    }
}
