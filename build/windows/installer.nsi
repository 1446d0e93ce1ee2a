; Installs both programs for the current user, so it needs no administrator.
; build/package.sh defines VERSION and NUMBERS.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

!include MUI2.nsh

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Pinbox"
!define SCHEME_KEY "Software\Classes\pinbox"

Name "Pinbox"
OutFile "..\bin\pinbox_${VERSION}_amd64_installer.exe"
InstallDir "$LOCALAPPDATA\Programs\Pinbox"

VIProductVersion "${NUMBERS}.0"
VIAddVersionKey ProductName "Pinbox"
VIAddVersionKey FileDescription "Pinbox installer"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "The Pinbox authors"

!define MUI_ICON icon.ico
!define MUI_UNICON icon.ico
!define MUI_FINISHPAGE_RUN "$INSTDIR\pinbox-desktop.exe"
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; PowerShell edits PATH because NSIS would cut a long one short.
!macro EditPath FLAG
	nsExec::ExecToLog '"$SYSDIR\WindowsPowerShell\v1.0\powershell.exe" -NoProfile -ExecutionPolicy Bypass -File "$INSTDIR\path.ps1" ${FLAG}'
	Pop $0
	SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

Section
	SetOutPath $INSTDIR
	File "..\bin\stage\pinbox.exe"
	File "..\bin\stage\pinbox-desktop.exe"
	File path.ps1
	WriteUninstaller "$INSTDIR\uninstall.exe"
	CreateShortcut "$SMPROGRAMS\Pinbox.lnk" "$INSTDIR\pinbox-desktop.exe"
	!insertmacro EditPath ""

	WriteRegStr HKCU "${SCHEME_KEY}" "" "URL:Pinbox link"
	WriteRegStr HKCU "${SCHEME_KEY}" "URL Protocol" ""
	WriteRegStr HKCU "${SCHEME_KEY}\shell\open\command" "" '"$INSTDIR\pinbox-desktop.exe" "%1"'

	WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "Pinbox"
	WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
	WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\pinbox-desktop.exe"
	WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
SectionEnd

; Sandboxes, profiles and the database stay.
Section Uninstall
	!insertmacro EditPath "-Remove"
	Delete "$INSTDIR\pinbox.exe"
	Delete "$INSTDIR\pinbox-desktop.exe"
	Delete "$INSTDIR\path.ps1"
	Delete "$INSTDIR\uninstall.exe"
	RMDir $INSTDIR
	Delete "$SMPROGRAMS\Pinbox.lnk"
	DeleteRegKey HKCU "${SCHEME_KEY}"
	DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
