/* The kernels that sort records and mark duplicates. device/launch.h explains the list. */
#ifndef ENGINE_SORT_SORT_KERNELS_H
#define ENGINE_SORT_SORT_KERNELS_H

#include "device/launch.h"
#include "kernels/sort/depth.h"
#include "kernels/sort/duplicates.h"

#define SORT_KERNELS(KERNEL) \
    KERNEL(list_items, ListArgs, TEAM_THREAD) \
    KERNEL(fetch_key_word, KeyWordArgs, TEAM_THREAD) \
    KERNEL(measure_items, GatherArgs, TEAM_THREAD) \
    KERNEL(gather_items, GatherArgs, TEAM_WARP) \
    KERNEL(find_pages, PageArgs, TEAM_THREAD) \
    KERNEL(survey_signatures, SurveyArgs, TEAM_THREAD) \
    KERNEL(copy_signatures, SurveyArgs, TEAM_THREAD) \
    KERNEL(finish_records, FinishArgs, TEAM_THREAD) \
    KERNEL(list_depth_changes, DepthArgs, TEAM_THREAD)

SORT_KERNELS(DECLARE_KERNEL)

#endif
