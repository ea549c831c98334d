"""The Streamlit page. Text from a shop, a model or a user is shown with `st.text`, never as Markdown."""
