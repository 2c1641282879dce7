package io.shardring;

import io.shardring.node.Traffic;
import java.util.function.BooleanSupplier;

/** A node's counters, which go on changing. Reading them asks no server. */
public record LiveNode(String name, BooleanSupplier up, Traffic traffic) {}
