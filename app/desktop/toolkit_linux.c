//go:build production || dev

#include "_cgo_export.h"

static GtkWindow *main_window(void) {
	GtkWindow *found = NULL;
	GList *windows = gtk_window_list_toplevels();
	for (GList *each = windows; each; each = each->next) {
		if (!GTK_IS_DIALOG(each->data) && g_strcmp0(gtk_window_get_title(each->data), "Pinbox") == 0) {
			found = each->data;
		}
	}
	g_list_free(windows);
	return found;
}

GMenu *pinbox_add_menu(GMenu *bar, const char *title) {
	g_autoptr(GMenu) menu = g_menu_new();
	g_menu_append_submenu(bar, title, G_MENU_MODEL(menu));
	return menu; // The bar keeps it alive.
}

GMenu *pinbox_add_section(GMenu *menu) {
	g_autoptr(GMenu) section = g_menu_new();
	g_menu_append_section(menu, NULL, G_MENU_MODEL(section));
	return section;
}

void pinbox_add_item(GMenu *menu, const char *id, const char *label, const char *accelerator, bool enabled) {
	g_autoptr(GMenuItem) item = g_menu_item_new(label, NULL);
	// GTK greys out an item whose action does not exist.
	g_menu_item_set_action_and_target(item, enabled ? "page.run" : "page.none", "s", id);
	g_menu_item_set_attribute(item, "accel", "s", accelerator);
	g_menu_append_item(menu, item);
}

static void clicked(GSimpleAction *action, GVariant *id, gpointer unused) {
	pinboxMenuClicked((char *)g_variant_get_string(id, NULL));
}

static GtkWidget *new_menu_bar(GtkWindow *window) {
	static const GActionEntry run = {"run", clicked, "s"};
	g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
	g_action_map_add_action_entries(G_ACTION_MAP(actions), &run, 1, NULL);
	gtk_widget_insert_action_group(GTK_WIDGET(window), "page", G_ACTION_GROUP(actions));

	GtkWidget *bar = gtk_menu_bar_new();
	GtkBox *column = GTK_BOX(gtk_bin_get_child(GTK_BIN(window)));
	gtk_box_pack_start(column, bar, FALSE, FALSE, 0);
	gtk_box_reorder_child(column, bar, 0);
	gtk_widget_show(bar);
	return bar;
}

static gboolean show_menus(gpointer model) {
	static GtkWidget *bar;
	if (!bar) {
		bar = new_menu_bar(main_window());
	}
	gtk_menu_shell_cancel(GTK_MENU_SHELL(bar));
	gtk_menu_shell_bind_model(GTK_MENU_SHELL(bar), model, NULL, FALSE);
	return G_SOURCE_REMOVE;
}

// At the priority at which Wails gives the window its title, so that main_window finds it.
void pinbox_set_menu_bar(GMenu *bar) { g_idle_add_full(G_PRIORITY_DEFAULT_IDLE, show_menus, bar, g_object_unref); }

static gboolean move(gpointer data) {
	GdkPoint *place = data;
	gtk_window_move(main_window(), place->x, place->y);
	return G_SOURCE_REMOVE;
}

void pinbox_move(int x, int y) {
	GdkPoint *place = g_new(GdkPoint, 1);
	*place = (GdkPoint){x, y};
	// At the priority of Wails' own moves, so that it comes after them.
	g_idle_add_full(G_PRIORITY_DEFAULT_IDLE, move, place, g_free);
}

static gboolean prefer_dark(gpointer dark) {
	g_object_set(gtk_settings_get_default(), "gtk-application-prefer-dark-theme", GPOINTER_TO_INT(dark), NULL);
	return G_SOURCE_REMOVE;
}

void pinbox_prefer_dark(bool dark) { g_idle_add_full(G_PRIORITY_HIGH, prefer_dark, GINT_TO_POINTER(dark), NULL); }
