#include "tui/app/tabs.h"

#include "tui/views/design/design.h"
#include "tui/views/explore/explore.h"
#include "tui/views/heat/heat.h"
#include "tui/views/learn/learn.h"
#include "tui/views/load/load.h"
#include "tui/views/results/results.h"

const TabInfo TABS[TAB_COUNT] = {
    [TAB_EXPLORE] = {"Explore", explore_new}, [TAB_LOAD] = {"Load", load_view_new},
    [TAB_HEAT] = {"Heat", heat_view_new},     [TAB_DESIGN] = {"Design", design_view_new},
    [TAB_LEARN] = {"Learn", learn_view_new},  [TAB_TABLES] = {"Tables", tables_view_new},
};
