#include "count/routes/network/graph/outlook.h"

static void widen(outlook *whole, outlook rest, int64_t gain) {
    gain = gain == TALLY_FAULT ? 0 : gain;
    *whole = (outlook){MIN(whole->least, rest.least + gain), MAX(whole->most, rest.most + gain)};
}

outlook *outlooks_new(const network *net) {
    const int128 far = (int128)1 << 120;
    const size_t tallies = net->totals->tallies.count;
    const bool has_steps = network_has_steps(net);
    outlook *all = memory_new(net->ctx, has_steps ? tallies : tallies * (net->source + 1), sizeof *all);
    for (size_t t = 0; all && t < tallies; t++) {
        for (size_t arc = 0; has_steps && arc < net->first_arcs.at[net->source]; arc++)
            if (net->targets.at[arc] != NO_ID)
                widen(&all[t], (outlook){0, 0}, net->gains[t][arc]);
        for (size_t k = has_steps ? 0 : net->order.count; k--;) {
            uint32_t node = net->order.at[k];
            outlook own = network_is_end(net, node) ? (outlook){0, 0} : (outlook){far, -far};
            for (uint32_t arc = net->first_arcs.at[node]; arc < net->first_arcs.at[node + 1]; arc++)
                if (net->targets.at[arc] != NO_ID)
                    widen(&own, all[net->targets.at[arc] * tallies + t], net->gains[t][arc]);
            all[node * tallies + t] = own;
        }
    }
    return all;
}

outlook outlook_kept_values(const network *net, const outlook *all, size_t tally, uint32_t node,
                            int64_t moves_left) {
    const route_tally *own = &net->totals->tallies.at[tally];
    operation op = own->read.node->op;
    outlook rest = network_has_steps(net)
                       ? (outlook){all[tally].least * moves_left, all[tally].most * moves_left}
                       : all[node * net->totals->tallies.count + tally];
    return (outlook){-(int128)own->constant - rest.most - (order_satisfies(op, 0) != order_satisfies(op, -1)),
                     -(int128)own->constant - rest.least +
                         (order_satisfies(op, 0) != order_satisfies(op, 1))};
}
