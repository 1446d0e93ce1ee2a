#include <gtk/gtk.h>
#include <stdbool.h>

// These may be called from any thread.
GMenu *pinbox_add_menu(GMenu *bar, const char *title);
GMenu *pinbox_add_section(GMenu *menu);
void pinbox_add_item(GMenu *menu, const char *id, const char *label, const char *accelerator, bool enabled);
void pinbox_set_menu_bar(GMenu *bar);
void pinbox_move(int x, int y);
void pinbox_prefer_dark(bool dark);
